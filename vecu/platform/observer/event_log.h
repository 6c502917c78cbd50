/* An observed build and the worker write events to this log, and sils reads them after the run. */
#ifndef SILS_EVENT_LOG_H
#define SILS_EVENT_LOG_H

#include <stdint.h>

enum sils_event_kind {
  /* The code gives these. The subject is an instruction. A mark has the stack pointer and the register ax. */
  SILS_EVENT_MARK,
  SILS_EVENT_LOAD,
  SILS_EVENT_STORE,

  /* The following events belong to the ECU that is the subject, and the value is their tick. For this and for
     a power-up, the address is that of the library, and the context is that of the glue. */
  SILS_EVENT_STEP,
  SILS_EVENT_POWER_UP,
  SILS_EVENT_POWER_DOWN,
  /* The subject is a signal. */
  SILS_EVENT_INPUT,
  SILS_EVENT_OUTPUT,
  SILS_EVENT_TRIGGER,
  /* The subject is one of the variables that the case names. */
  SILS_EVENT_SAMPLE,
  SILS_EVENT_PARAMETER,
  SILS_EVENT_SET,
  SILS_EVENT_CONSTANT,
  SILS_EVENT_TIME,
  /* The subject is the address of a variable that the worker passes as an argument. */
  SILS_EVENT_ARGUMENT,
  /* The subject is a bus, and the context is the key of a frame. The last two have a part of its payload. */
  SILS_EVENT_FRAME_ARRIVES,
  SILS_EVENT_FRAME_HEADER_IN,
  SILS_EVENT_FRAME_LEAVES,
  SILS_EVENT_PAYLOAD_IN,
  SILS_EVENT_PAYLOAD_OUT
};

/* What the code asks its hook to log. For the first three, see `sils_event_kind`. */
enum sils_probe_kind {
  SILS_PROBE_MARK,
  SILS_PROBE_LOAD,
  SILS_PROBE_STORE,
  SILS_PROBE_COPY_CALL,
  SILS_PROBE_FILL_CALL,
  SILS_PROBE_COMPARE_CALL,
  SILS_PROBE_COPY_STRING,
  SILS_PROBE_FILL_STRING
};

/* Addresses have only their low 32 bits, which tell the objects of one ECU apart. */
struct sils_event {
  uint32_t subject;
  /* For an event of the code, this is the frame pointer. */
  uint32_t context;
  uint32_t address;
  uint8_t kind;
  /* An access of more than 8 bytes has several events. */
  uint8_t size;
  /* For such an access, this is 0 in the first event. For a payload it counts bytes, and for a bitfield bits.
   */
  uint8_t offset;
  /* This is 0 unless the place is a bitfield. */
  uint8_t bit_count;
  uint64_t value;
};

enum { SILS_MOST_EVENTS = 1 << 23 };

/* The events are a ring, so a long run keeps its latest events. */
struct sils_event_log {
  uint64_t count;
  uint64_t is_on;
  struct sils_event events[SILS_MOST_EVENTS];
};

#endif
