# The default scheduler starts a solver for every decision, which costs more than it saves here.
scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# Not `rules`: that would also hide a failed job and its log.
quiet: [host]
