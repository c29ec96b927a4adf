project('counts', 'c', 'cpp')
executable('counts', 'counts.cpp', link_with: static_library('limit', 'limit.c'))
