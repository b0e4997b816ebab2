"""The benchmark: named workloads run as whole processes, checked, and timed beside peers."""
