/* The peripherals of the microcontroller, which is an invented one. */
#ifndef REGISTERS_H
#define REGISTERS_H

#include <stdint.h>

typedef struct {
  uint32_t control;
  uint32_t status;
} ClockRegisters;

#define CLOCK ((volatile ClockRegisters*)0x40000000U)
#define CLOCK_PLL_ON 0x1U     /* control */
#define CLOCK_USE_PLL 0x2U    /* control */
#define CLOCK_PLL_LOCKED 0x1U /* status */

typedef struct {
  uint32_t input;
  uint32_t output;
  uint32_t edge_enable; /* These edges raise the interrupt ParkEdge. */
  uint32_t edge_flags;  /* An edge sets its bit, and writing 1 clears the bit. */
} PortRegisters;

#define PORT ((volatile PortRegisters*)0x40001000U)
#define PORT_LEVER 0x07U    /* input */
#define PORT_WASHER 0x08U   /* input */
#define PORT_PARK 0x10U     /* input */
#define PORT_MOTOR 0x03U    /* output */
#define PORT_PUMP 0x04U     /* output */
#define PORT_PARK_ROSE 0x1U /* edge_enable and edge_flags */
#define PORT_PARK_FELL 0x2U /* edge_enable and edge_flags */

typedef struct {
  uint32_t id;
  uint8_t extended;
  uint8_t length;
  uint8_t reserved[2];
  uint8_t data[8];
} CanMailbox;

typedef struct {
  uint32_t control;
  uint32_t command;
  CanMailbox tx;
  CanMailbox rx;
} CanRegisters;

#define CAN ((volatile CanRegisters*)0x40002000U)
#define CAN_ENABLE 0x1U       /* control */
#define CAN_RX_INTERRUPT 0x2U /* control: each received frame raises the interrupt CanReceive */
#define CAN_TRANSMIT 0x1U     /* command: sends the mailbox tx */

#endif
