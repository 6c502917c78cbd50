int demand, power, limit, floor_power;

void heater_step(void) { power = demand > limit ? limit : demand + floor_power; }
