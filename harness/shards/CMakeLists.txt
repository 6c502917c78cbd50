sils_library(sils_shards SOURCES shard_label.cpp shards.cpp PUBLIC sils_strength)

sils_test(shards_test SOURCES tests/shard_test.cpp LINK sils_test_support)
