#include "input_task.h"

#include "Os.h"
#include "calibration.h"
#include "port.h"

typedef struct {
  uint8_t confirmed;
  uint8_t candidate;
  uint8_t samples; /* of the candidate, in a row */
} Debouncer;

static Debouncer lever_contacts;
static Debouncer washer_contact;

/* SwitchData guards this, so that a movement is never seen with the old position, and never lost. */
static Switches switches;

static uint8_t Debounce(Debouncer* debouncer, uint8_t sample) {
  if (sample != debouncer->candidate) {
    debouncer->candidate = sample;
    debouncer->samples = 0;
  }
  if (sample != debouncer->confirmed && ++debouncer->samples >= wiper_cal.debounce_samples)
    debouncer->confirmed = sample;
  return debouncer->confirmed;
}

TASK(Input) {
  const uint8_t contacts = Debounce(&lever_contacts, Port_Lever());
  const Lever lever = contacts <= LEVER_HIGH ? (Lever)contacts : LEVER_LOW;
  const bool washer = Debounce(&washer_contact, Port_Washer()) != 0;

  (void)GetResource(SwitchData);
  if (lever != switches.lever) switches.lever_moved = true;
  switches.lever = lever;
  switches.washer = washer;
  (void)ReleaseResource(SwitchData);

  (void)TerminateTask();
}

Switches Input_Take(void) {
  (void)GetResource(SwitchData);
  const Switches copy = switches;
  switches.lever_moved = false;
  (void)ReleaseResource(SwitchData);
  return copy;
}
