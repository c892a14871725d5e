from benchmarks.faults.poison import poison

poison()
