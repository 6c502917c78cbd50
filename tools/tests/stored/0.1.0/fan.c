float coolant_celsius;
unsigned char fan_on;

void fan_step(void) { fan_on = coolant_celsius >= 90.0F; }
