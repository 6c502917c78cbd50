/* The acceptance filters of bxCAN and FDCAN. */
#include "stm32_can.h"

static unsigned filters_in(const struct chip_bank* bank) {
  return (bank->is_wide ? 1U : 2U) * (bank->is_list ? 2U : 1U);
}

static int matches_filter(const struct chip_bank* bank, unsigned filter, const struct chip_frame* frame) {
  const uint32_t wide = frame->is_extended ? frame->id << 3U | 4U : frame->id << 21U;
  if (bank->is_wide && bank->is_list) return (bank->word[filter] & ~1U) == wide;
  if (bank->is_wide) return ((bank->word[0] ^ wide) & bank->word[1] & ~1U) == 0;
  // A narrow filter has the first 11 bits of the identifier, RTR, IDE, and the next three bits.
  const uint32_t narrow = (wide >> 16U & 0xFFE0U) | (frame->is_extended ? 8U : 0U) | (wide >> 18U & 7U);
  if (bank->is_list) return (bank->word[filter / 2] >> (16 * (filter % 2)) & 0xFFFFU) == narrow;
  return ((bank->word[filter] ^ narrow) & bank->word[filter] >> 16U) == 0;
}

int sils_can_match_banks(const struct chip_bank* banks, unsigned count, struct chip_frame* frame) {
  // Each FIFO numbers its filters, active or not. A wide filter wins over a narrow one, then a list over a
  // mask.
  unsigned numbers[2] = {0, 0};
  int best = -1;
  for (const struct chip_bank* bank = banks; bank < banks + count; ++bank) {
    const int rank = (2 * bank->is_wide) + bank->is_list;
    for (unsigned filter = 0; bank->is_active && rank > best && filter < filters_in(bank); ++filter) {
      if (!matches_filter(bank, filter, frame)) continue;
      best = rank;
      frame->fifo = bank->fifo;
      frame->filter = (uint8_t)(numbers[bank->fifo] + filter);
    }
    numbers[bank->fifo] += filters_in(bank);
  }
  return best >= 0;
}

enum { RANGE, DUAL, MASK, RANGE_WITHOUT_MASK };
enum { OFF, TO_FIFO0, TO_FIFO1, REJECT, PRIORITY, PRIORITY_FIFO0, PRIORITY_FIFO1 };

static int matches_element(const struct chip_filter* filter, uint32_t id, const struct chip_frame* frame) {
  switch (filter->type) {
    case RANGE: return id >= filter->first && id <= filter->second;
    case DUAL: return id == filter->first || id == filter->second;
    case MASK: return ((id ^ filter->first) & filter->second) == 0;
    default: return frame->is_extended && frame->id >= filter->first && frame->id <= filter->second;
  }
}

int sils_can_match_list(const struct chip_filter_list* list, struct chip_frame* frame) {
  for (unsigned index = 0; index < list->count; ++index) {
    const struct chip_filter* filter = &list->filters[index];
    if (filter->action == OFF || !matches_element(filter, frame->id & list->id_mask, frame)) continue;
    frame->filter = (uint8_t)index;
    frame->has_priority = filter->action >= PRIORITY;
    frame->fifo = filter->action == TO_FIFO1 || filter->action == PRIORITY_FIFO1;
    return filter->action != REJECT && filter->action != PRIORITY && filter->action <= PRIORITY_FIFO1;
  }
  frame->has_no_filter = 1;
  frame->fifo = list->other_frames == 1;
  return list->other_frames <= 1;
}
