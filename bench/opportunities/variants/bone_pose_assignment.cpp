// Opportunity: a 4x4 matrix is returned into a temporary and then assigned to
// its place in an array.
// Needs: the callee cannot throw, reads only other objects and compares no
// addresses; then it builds the result in place.
#include <cstdio>
#include <new>
#define NOINLINE __attribute__((noinline))
static volatile int vBones = 200, vReps = 500;

struct Matrix {
  float m[4][4];
};
struct Bone {
  float angle, scale, x, y;
};

static NOINLINE Matrix pose(const Bone &bone, float time) {
  float a = bone.angle * time;
  float s = bone.scale * a, c = bone.scale * (1 - a * a / 2);
  return {{{c, -s, 0, bone.x},
           {s, c, 0, bone.y},
           {0, 0, bone.scale, 0},
           {0, 0, 0, 1}}};
}

static NOINLINE void animate(Matrix *palette, const Bone *bones, int n,
                             float time) {
  for (int i = 0; i < n; i++) {
#ifdef IDEAL
    new (&palette[i]) Matrix(pose(bones[i], time));
#else
    palette[i] = pose(bones[i], time);
#endif
  }
}

int main() {
  int n = vBones, reps = vReps;
  Bone *bones = new Bone[n];
  Matrix *palette = new Matrix[n];
  for (int i = 0; i < n; i++)
    bones[i] = {i % 16 / 64.0f, 1 + i % 3 / 4.0f, float(i), float(i % 9)};
  double sum = 0;
  for (int r = 0; r < reps; r++) {
    animate(palette, bones, n, r / 512.0f);
    for (int k = 0; k < 16; k++)
      sum += palette[r % n].m[k / 4][k % 4];
  }
  std::printf("%.4f\n", sum);
  delete[] palette;
  delete[] bones;
}
