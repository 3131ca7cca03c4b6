"""All that draws samples or computes a measured number. An edit here reruns experiments."""
