// A transform of length 1, of COUNT elements.

layout(local_size_x = 128) in;

void transform() {
  if (global_id.x < COUNT) store_output(global_id.x, load_input(global_id.x));
}
