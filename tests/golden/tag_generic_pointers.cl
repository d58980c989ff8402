// targets: opencl:cpu
typedef struct { int id, weight; } Item;

kernel void k(global Item *data, local Item *shared, int choice) {
  Item *either = choice ? (Item *)data : (Item *)shared;
  either[1].weight = &either[2].weight - &either->id;
}
