// Sweeps a sequence of records with hot, cold and never-read fields.
#include "containers.hpp"

struct Particle {
  u64 position, velocity;
  u64 owner, colour, bornAt;
  u64 previous, steps, debugTag;
};

int main(int argc, char **argv) {
  u64 count = problemSize(argc, argv, 2000000), sum = 0;
  Random random;
  Vec<Particle> particles;
  for (u64 i = 0; i < count; ++i)
    particles.push_back(
        {random.below(1 << 20), random.below(64), i % 97, i % 7, i, 0, 0, ~i});
  for (u64 step = 0; step < 100; ++step)
    for (Particle &particle : particles) {
      particle.previous = particle.position;
      particle.position += particle.velocity + step;
      particle.steps += 1;
    }
  for (const Particle &particle : particles)
    sum +=
        particle.position * particle.owner + particle.colour + particle.bornAt;
  printResult(sum);
}
