// about: a pointer that is chosen among restrict pointers and a variable is based on the one that is chosen
// run: --global 3 --arg choice=0,1,2 --arg a=1,1,1 --arg b=2,2,2 --arg out=zeros:6
// expect: a = 1001 1 1
// expect: out = 100 7 1100 7 100 17
global int *pick(int first, global int *x, global int *y) { return first ? x : y; }

kernel void k(global const int *restrict choice, global int *restrict a, global int *restrict b, global int *restrict out)
{
    size_t me = get_global_id(0);
    int c = choice[me];
    b[me] = 100;
    if (c < 2) *pick(c == 0, a + me, b + me) += 1000;
    out[2 * me] = b[me];

    int own = 7, other = 0;
    int *restrict spare = &other;
    int *chosen = c == 2 ? &own : spare;
    *chosen += 10;
    out[2 * me + 1] = own;
}
