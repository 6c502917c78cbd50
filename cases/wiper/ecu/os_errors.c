#include "os_errors.h"

#include "Os.h"

OsErrorLog os_error_log;

void ErrorHook(StatusType error) {
  const OSServiceIdType service = OSErrorGetServiceId();
  /* Motor cancels its timer without asking first, because the timer could expire between the two calls. */
  if (service == OSServiceId_CancelAlarm && error == E_OS_NOFUNC) return;
  if (os_error_log.occurred) return;

  os_error_log = (OsErrorLog){.occurred = true, .status = (uint8_t)error, .service = (uint8_t)service};
}
