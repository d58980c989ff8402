// about: a value that is loaded from one of two restrict buffers is what the work-item has stored there
// run: --global 4 --arg a=zeros:4 --arg b=10,20,30,40 --arg place=0,1,2,3 --arg out=zeros:4
// expect: a = 3 3 3 3
// expect: out = 6 60 6 120
kernel void k(global int *restrict a, global const int *restrict b, global const int *restrict place, global int *restrict out)
{
    size_t me = get_global_id(0);
    int at = place[me], sum = 0;
    for (int turn = 1; turn <= 3; ++turn) {
        a[me] = turn;
        sum += at & 1 ? b[at] : a[at];
    }
    out[me] = sum;
}
