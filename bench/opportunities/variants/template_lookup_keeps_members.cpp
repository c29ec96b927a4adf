// Opportunity: members go through memory around a call of a template's method.
// Needs: the linkonce_odr method only reads, as a private clone would prove.
#include <cstdio>
#include <memory>
#include <vector>
#define NOINLINE __attribute__((noinline))
static volatile int vN = 12000, vReps = 40;

template <class T, unsigned Knots>
class Curve {
public:
  explicit Curve(T step) {
    for (unsigned i = 0; i <= Knots; i++)
      knot[i] = step * i * i;
  }
  NOINLINE T at(T x) const {
    unsigned i = x / 16 % Knots;
    return knot[i] + (knot[i + 1] - knot[i]) * (x % 16) / 16;
  }

private:
  T knot[Knots + 1];
};
using Response = Curve<unsigned, 64>;

struct Channel {
  unsigned offset = 0, energy = 0, peak = 0, samples = 0;
};

static NOINLINE void calibrate(Channel &channel, const Response &response,
                               const unsigned short *raw, int n) {
#ifdef IDEAL
  if (n <= 0)
    return;
  Channel c = channel;
#else
  Channel &c = channel;
#endif
  for (int i = 0; i < n; i++) {
    unsigned level = response.at(raw[i] + c.offset);
    c.energy += level;
    c.peak = level > c.peak ? level : c.peak;
    c.samples++;
  }
#ifdef IDEAL
  channel.energy = c.energy, channel.peak = c.peak, channel.samples = c.samples;
#endif
}

int main() {
  int n = vN, reps = vReps;
  std::vector<unsigned short> raw(n);
  for (int i = 0; i < n; i++)
    raw[i] = (i * 2654435761u) >> 22;
  Response response(n % 7 + 1);
  auto channel = std::make_unique<Channel>();
  unsigned sum = 0;
  for (int r = 0; r < reps; r++) {
    channel->offset = r;
    calibrate(*channel, response, raw.data(), n - r % 5);
    sum = sum * 31 + channel->energy + channel->peak + channel->samples;
  }
  std::printf("%u\n", sum);
}
