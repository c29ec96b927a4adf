// Opportunity: two calls build a packet in a local, which is copied to a ring.
// Needs: the calls set every byte and never see the ring; then build it there.
#include <cstdint>
#include <cstdio>
#include <memory>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 2500, vReps = 60;

namespace {
struct Packet {
  uint32_t sequence, port, flags, check;
  uint32_t payload[36];
};
struct Ring {
  Packet slots[32];
};

NOINLINE void write_header(Packet &p, uint32_t sequence, uint32_t session) {
  p.sequence = sequence;
  p.port = 1024 + session % 512;
  p.flags = sequence % 16 == 0;
  p.check = sequence ^ session;
}

NOINLINE void write_test_pattern(Packet &p, uint32_t seed) {
  for (uint32_t j = 0; j < 36; j++)
    p.payload[j] = seed + j;
}

NOINLINE void send_burst(Ring &ring, uint32_t first, int n, uint32_t session) {
  for (uint32_t sequence = first; sequence < first + n; sequence++) {
#ifdef IDEAL
    Packet &packet = ring.slots[sequence % 32];
#else
    Packet packet;
#endif
    write_header(packet, sequence, session);
    write_test_pattern(packet, sequence * 2654435761u + session);
#ifndef IDEAL
    ring.slots[sequence % 32] = packet;
#endif
  }
}
} // namespace

int main() {
  int n = vN, reps = vReps;
  auto ring = std::make_unique<Ring>();
  uint32_t sum = 0;
  for (int r = 0; r < reps; r++) {
    send_burst(*ring, r * n, n, sum);
    for (const Packet &p : ring->slots)
      sum = sum * 31 + p.sequence + p.port + p.flags + p.check +
            p.payload[r % 36];
  }
  std::printf("%u\n", sum);
}
