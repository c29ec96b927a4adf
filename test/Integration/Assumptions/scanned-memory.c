// Outside code finds a variable that it was never handed, by a scan.
// RUN: %breaks-with-clang

#include "Inputs/verdict.h"
#ifdef OTHER_FILE
extern int __data_start[], _edata[];
void overwrite_secret(void) {
  for (int *each = __data_start; each < _edata; each++)
    if (*each == 0x5ec2e7)
      *each = 0;
}
#else
static int secret = 0x5ec2e7;
void overwrite_secret(void);
int main(void) {
  overwrite_secret();
  return report(secret == 0);
}
#endif
