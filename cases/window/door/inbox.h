/* Decodes the intact frames that concern the door, and keeps them in order until the next cycle. */
#ifndef INBOX_H
#define INBOX_H

#include "door_types.h"

/* At 500 kbit/s, one cycle has room for 36 frames of three bytes. */
#define INBOX_CAPACITY 36U

typedef enum { MESSAGE_COMMAND, MESSAGE_CLEAR_FAULT } MessageKind;

typedef struct {
  MessageKind kind;
  Request request; /* of a command */
  uint8_t counter; /* of a command */
} Message;

typedef struct {
  Message messages[INBOX_CAPACITY];
  uint8_t count;
} Inbox;

void Inbox_Clear(Inbox* inbox);
void Inbox_Receive(Inbox* inbox, uint32_t id, const uint8_t* data, uint8_t length);

#endif
