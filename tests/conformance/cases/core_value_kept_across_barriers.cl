// about: a value that was loaded before a barrier stays the same when its memory changes afterwards
// run: --global 4 --local 4 --arg out=zeros:8
// expect: out = 14 4 24 5 34 6 4 3
kernel void k(global int *out)
{
    local int ring[4];
    int me = get_local_id(0), next = (me + 1) % 4;
    ring[me] = 10 * me + 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    int first = ring[next];
    barrier(CLK_LOCAL_MEM_FENCE);
    ring[me] = 3 + me;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * me] = first;
    out[2 * me + 1] = ring[next];
}
