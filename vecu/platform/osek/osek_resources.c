/* Resources, with the priority ceiling protocol. A ceiling at the level of an ISR also holds back interrupts.
 */
#include "osek_kernel.h"

static StatusType check_user(const struct sils_os_call* call) {
  const StatusType status = sils_os_check(call);
  if (status != E_OK) return status;
  const struct sils_os_resource* resource = &sils_os.resources[call->arguments[0]];
  if (resource->is_internal) return sils_os_error(call, E_OS_ID, "the resource is internal");
  if (sils_os_caller()->own_level <= resource->ceiling) return E_OK;
  return sils_os_error(call, E_OS_ACCESS,
                       "the caller's priority is above the ceiling, as the OIL file does not give it this "
                       "resource");
}

StatusType GetResource(ResourceType ResID) {
  const struct sils_os_call call = CALL(GetResource, ResID);
  const StatusType status = check_user(&call);
  if (status != E_OK) return status;
  struct sils_os_resource* resource = &sils_os.resources[ResID];
  if (resource->is_occupied) return sils_os_error(&call, E_OS_ACCESS, "the resource is occupied");
  struct sils_os_context* caller = sils_os_caller();
  resource->is_occupied = true;
  resource->previous = caller->last_resource;
  resource->previous_level = caller->level;
  caller->last_resource = resource;
  if (caller->level < resource->ceiling) caller->level = resource->ceiling;
  resource->previous_masked_level = sils_os_mask_level(caller->level);
  sils_os_apply_lock();
  return E_OK;
}

static void release_last(struct sils_os_context* context) {
  struct sils_os_resource* resource = context->last_resource;
  resource->is_occupied = false;
  context->last_resource = resource->previous;
  context->level = resource->previous_level;
  sils_os_mask_level(resource->previous_masked_level);
}

StatusType ReleaseResource(ResourceType ResID) {
  const struct sils_os_call call = CALL(ReleaseResource, ResID);
  const StatusType status = check_user(&call);
  if (status != E_OK) return status;
  struct sils_os_context* caller = sils_os_caller();
  if (caller->last_resource != &sils_os.resources[ResID])
    return sils_os_error(&call, E_OS_NOFUNC, "this is not the last resource that the caller got");
  release_last(caller);
  sils_os_apply_lock();
  sils_os_reschedule();
  return E_OK;
}

void sils_os_release_all(struct sils_os_context* context) {
  while (context->last_resource) release_last(context);
}
