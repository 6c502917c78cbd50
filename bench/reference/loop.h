/* The reference loop: a PI controller and a one-state plant, joined by six doubles. */
#ifndef LOOP_H
#define LOOP_H

#define LOOP_STEP_SECONDS 0.001

struct ControllerIo {
  double setpoint;
  double speed;
  double command;
  double integral;
};

struct PlantIo {
  double command;
  double load;
  double speed;
  double acceleration;
};

#endif
