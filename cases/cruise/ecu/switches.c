#include "switches.h"

#include "calibration.h"
#include "fixed_math.h"

/* Saturates, so that a very long hold cannot wrap round into a tap. */
static uint16_t OneCycleLater(uint16_t time_ms) {
  return (uint16_t)Math_Min((int32_t)time_ms + CYCLE_MS, UINT16_MAX);
}

static Gesture TrackGesture(GestureTracker* tracker, bool down, bool was_down, Cruise_State state) {
  if (down && !was_down) {
    *tracker = (GestureTracker){.active = true};
    return GESTURE_PRESS;
  }
  if (!tracker->active) return GESTURE_NONE;

  /* A tap is timed from its press (REQ-009), but a hold counts only in CRUISE (REQ-007, REQ-008), so
   * engaging with the switch already down never leads straight into ACC or COAST. */
  tracker->since_press_ms = OneCycleLater(tracker->since_press_ms);
  tracker->in_cruise_ms = state == STATE_CRUISE ? OneCycleLater(tracker->in_cruise_ms) : 0U;
  tracker->active = down;

  /* Before the release is looked at: a switch let go at exactly the hold time was held for it. */
  if (state == STATE_CRUISE && tracker->in_cruise_ms >= cruise_cal.hold_time_ms) return GESTURE_HOLD;
  if (down) return GESTURE_DOWN;
  return tracker->since_press_ms < cruise_cal.hold_time_ms ? GESTURE_TAP : GESTURE_NONE;
}

void Switches_Init(Switches* switches) {
  /* Starting from "all down" means that a switch held at power-up shows no edge (REQ-015). */
  *switches =
      (Switches){.previous = {.on = true, .cancel = true, .resume = true, .accelerate = true, .coast = true}};
}

SwitchCommands Switches_Step(Switches* switches, const Cruise_Switches* levels, Cruise_State state) {
  const Cruise_Switches* previous = &switches->previous;
  SwitchCommands commands = {
      .cancel_held = levels->cancel,
      .on_pressed = levels->on && !previous->on,
      .resume_pressed = levels->resume && !previous->resume,
      .accelerate = GESTURE_NONE,
      .coast = GESTURE_NONE,
  };

  if (levels->accelerate && levels->coast) {
    /* Forgetting both presses drops a pending tap and disarms whichever switch stays down (REQ-013). */
    switches->accelerate.active = false;
    switches->coast.active = false;
  } else {
    commands.accelerate =
        TrackGesture(&switches->accelerate, levels->accelerate, previous->accelerate, state);
    commands.coast = TrackGesture(&switches->coast, levels->coast, previous->coast, state);
  }

  switches->previous = *levels;
  return commands;
}
