# These use the algorithms' helpers, whose names the sort's own tests have too.
set_source_files_properties(sort/merge.cpp sort/top_k.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
