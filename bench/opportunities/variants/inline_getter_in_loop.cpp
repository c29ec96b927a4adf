// Opportunity: a loop calls two member functions defined in their class
// (linkonce_odr), one with the same arguments each time.
// Needs: by the one-definition rule both only read, and the loop writes
// nothing; then the invariant call leaves the loop.
#include <cstdio>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vReadings = 2000, vReps = 60;

class Calibration {
  int offsets[8], gain;

public:
  explicit Calibration(int seed) : gain(240 + seed % 32) {
    for (int i = 0; i < 8; i++)
      offsets[i] = (seed * 13 + i * 29) % 100;
  }
  NOINLINE int noise_floor() const {
    int worst = 0;
    for (int offset : offsets)
      if (offset > worst)
        worst = offset;
    return worst * gain / 64;
  }
  NOINLINE int correct(int raw, unsigned channel) const {
    return (raw - offsets[channel % 8]) * gain / 256;
  }
};

static NOINLINE long signal_energy(const Calibration &cal,
                                   const std::vector<int> &raw) {
  long energy = 0;
#ifdef IDEAL
  if (raw.empty())
    return 0;
  const int floor = cal.noise_floor();
#endif
  for (size_t i = 0; i < raw.size(); i++) {
    long level = cal.correct(raw[i], i);
#ifdef IDEAL
    if (level > floor)
#else
    if (level > cal.noise_floor())
#endif
      energy += level * level;
  }
  return energy;
}

int main() {
  int n = vReadings, reps = vReps;
  std::vector<int> raw(n);
  for (int i = 0; i < n; i++)
    raw[i] = i * 2654435761u >> 22;
  unsigned long sum = 0;
  for (int r = 0; r < reps; r++)
    sum = sum * 31 + signal_energy(Calibration(r), raw);
  std::printf("%lu\n", sum);
}
