#include "motor_task.h"

#include "Os.h"
#include "motor_machine.h"
#include "port.h"

static MotorMachine machine;

/* MotorData guards these, because the park switch can wake Motor while another task is copying them.
   Half a request could end a wash without its after-wipes, and half a status would break WIP-013. */
static MotorRequest posted;
static MotorStatus motor_status;

static MotorRequest TakeRequest(void) {
  (void)GetResource(MotorData);
  const MotorRequest request = posted;
  posted = (MotorRequest){.continuous = request.continuous};
  (void)ReleaseResource(MotorData);
  return request;
}

static void Publish(void) {
  (void)GetResource(MotorData);
  motor_status = machine.status;
  (void)ReleaseResource(MotorData);
}

static void RestartTimer(uint16_t time_ms) {
  (void)CancelAlarm(MotorTimer);
  /* The old time may have run out since the events were read. */
  (void)ClearEvent(TimerExpired);
  (void)SetRelAlarm(MotorTimer, time_ms, 0);
}

static EventMaskType AwaitEvents(void) {
  EventMaskType events = 0;
  (void)WaitEvent(ParkReached | ParkLeft | RequestPosted | TimerExpired);
  (void)GetEvent(Motor, &events);
  (void)ClearEvent(events);
  return events;
}

TASK(Motor) {
  for (;;) {
    const EventMaskType events = AwaitEvents();
    const MotorInputs inputs = {.request = TakeRequest(),
                                .parked = Port_Parked(),
                                .park_reached = (events & ParkReached) != 0,
                                .park_left = (events & ParkLeft) != 0,
                                .timer_expired = (events & TimerExpired) != 0};
    const uint16_t timer_ms = MotorMachine_Step(&machine, &inputs);
    Port_SetMotor(machine.status.drive);
    if (timer_ms != TIMER_UNCHANGED) RestartTimer(timer_ms);
    Publish();
  }
}

void Motor_Post(const MotorRequest* request) {
  (void)GetResource(MotorData);
  posted.continuous = request->continuous;
  posted.single_wipe = request->single_wipe;
  posted.after_wipes = request->after_wipes;
  posted.lever_moved = request->lever_moved;
  (void)ReleaseResource(MotorData);
  (void)SetEvent(Motor, RequestPosted);
}

MotorStatus Motor_Status(void) {
  MotorStatus copy;
  (void)GetResource(MotorData);
  copy.state = motor_status.state;
  copy.drive = motor_status.drive;
  copy.wipes = motor_status.wipes;
  (void)ReleaseResource(MotorData);
  return copy;
}
