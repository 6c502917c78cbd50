#include "vehicle_monitor.h"

#include "Os.h"
#include "calibration.h"

#define VEHICLE_ID 0x100U
#define VEHICLE_LENGTH 2U
#define RAIN_ID 0x180U
#define RAIN_LENGTH 1U
#define MAX_SPEED KMH(300)
#define MAX_RAIN 100U

typedef struct {
  uint8_t data[VEHICLE_LENGTH];
  bool is_new;
} Buffer;

/* The interrupt writes these, so a task may touch them only with interrupts locked. */
static Buffer vehicle_buffer;
static Buffer rain_buffer;

static uint16_t vehicle_silence_ms;
static uint16_t rain_silence_ms;

static void Store(Buffer* buffer, const CanFrame* frame, uint8_t length) {
  if (frame->length < length) return;

  for (uint8_t i = 0; i < length; ++i) buffer->data[i] = frame->data[i];
  buffer->is_new = true;
}

/* Without the lock, the bytes could come from two frames, or a frame could go unnoticed. */
static Buffer Take(Buffer* buffer) {
  Buffer copy;
  SuspendOSInterrupts();
  for (unsigned i = 0; i < sizeof copy.data; ++i) copy.data[i] = buffer->data[i];
  copy.is_new = buffer->is_new;
  buffer->is_new = false;
  ResumeOSInterrupts();
  return copy;
}

static bool IsLost(uint16_t* silence_ms, bool received) {
  if (received) {
    *silence_ms = 0;
  } else if (*silence_ms < wiper_cal.receive_timeout_ms) {
    *silence_ms += CONTROL_CYCLE_MS;
  }
  return *silence_ms >= wiper_cal.receive_timeout_ms;
}

void VehicleMonitor_Receive(const CanFrame* frame) {
  if (frame->id == VEHICLE_ID) Store(&vehicle_buffer, frame, VEHICLE_LENGTH);
  if (frame->id == RAIN_ID) Store(&rain_buffer, frame, RAIN_LENGTH);
}

Vehicle VehicleMonitor_Step(void) {
  const Buffer speed = Take(&vehicle_buffer);
  const Buffer rain = Take(&rain_buffer);

  Vehicle vehicle = {.speed = (Speed)((speed.data[0] << 8) | speed.data[1]),
                     .speed_lost = IsLost(&vehicle_silence_ms, speed.is_new),
                     .rain = rain.data[0],
                     .rain_lost = IsLost(&rain_silence_ms, rain.is_new)};
  vehicle.speed_known = !vehicle.speed_lost && vehicle.speed <= MAX_SPEED;
  vehicle.rain_known = !vehicle.rain_lost && vehicle.rain <= MAX_RAIN;
  return vehicle;
}
