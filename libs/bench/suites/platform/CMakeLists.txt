ludus_bench_suite(USE Ludus::EditorDriver)
