kernel void keep_primes(write_only pipe int primes) {
  int n = get_global_id(0);
  for (int factor = 2; factor * factor <= n; ++factor)
    if (n % factor == 0) return;
  write_pipe(primes, &n);
}

kernel void add_up(read_only pipe int primes, global int* sum) {
  int prime;
  while (read_pipe(primes, &prime) == 0) atomic_add(sum, prime);
}
