scoria_add_example(check_gpu --seconds 0)
