#include "inbox.h"

#include <string.h>

#include "crc8.h"

#define COMMAND_ID 0x200U
#define COMMAND_LENGTH 3U
#define REQUEST_MASK 0x07U
#define COUNTER_MASK 0x0FU

#define DIAGNOSTIC_ID 0x740U

/* A single frame of four bytes: the service that clears faults, for all groups (WIN-011). */
static const uint8_t CLEAR_FAULT[] = {0x04, 0x14, 0xFF, 0xFF, 0xFF};

/* WIN-008, but for the counter. */
static bool IsIntactCommand(const uint8_t* data, uint8_t length) {
  return length == COMMAND_LENGTH && data[2] == Crc8_SaeJ1850(data, 2);
}

static bool IsClearFault(const uint8_t* data, uint8_t length) {
  return length >= sizeof CLEAR_FAULT && memcmp(data, CLEAR_FAULT, sizeof CLEAR_FAULT) == 0;
}

static Message DecodeCommand(const uint8_t* data) {
  const uint8_t request = data[0] & REQUEST_MASK;
  return (Message){.kind = MESSAGE_COMMAND,
                   .request = request > REQUEST_AUTO_OPEN ? REQUEST_NONE : (Request)request,
                   .counter = data[1] & COUNTER_MASK};
}

static void Keep(Inbox* inbox, Message message) {
  if (inbox->count < INBOX_CAPACITY) inbox->messages[inbox->count++] = message;
}

void Inbox_Clear(Inbox* inbox) { inbox->count = 0; }

void Inbox_Receive(Inbox* inbox, uint32_t id, const uint8_t* data, uint8_t length) {
  if (id == COMMAND_ID && IsIntactCommand(data, length)) {
    Keep(inbox, DecodeCommand(data));
  } else if (id == DIAGNOSTIC_ID && IsClearFault(data, length)) {
    Keep(inbox, (Message){.kind = MESSAGE_CLEAR_FAULT});
  }
}
