// What the algorithms that read their inputs in place share.

Value value_at(Given given, ulong index) { return value_of(AT_INDEX); }

/// The first work-item's share of `count` things is [0, each), and so on.
ulong start_of_series(ulong each) { return get_global_id(0) * each; }
ulong end_of_series(ulong each, ulong count) { return min(start_of_series(each) + each, count); }
