/* Packs and sends DOOR_STATUS (WIN-012). */
#ifndef STATUS_SENDER_H
#define STATUS_SENDER_H

#include "door_types.h"

typedef struct {
  uint8_t cycles_to_wait;
  uint8_t counter; /* of the next frame */
} StatusSender;

void StatusSender_Init(StatusSender* sender);
void StatusSender_Step(StatusSender* sender, Position position, const Door_Outputs* outputs);

#endif
