-- Posts the lines of a file in turn, and prints one line of JSON.
local requests, sent = {}, 0

function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format('{"count": %d, "rate": %f, "failed": %d, "p99": %f}',
    summary.requests, summary.requests / summary.duration * 1e6, failed, latency:percentile(99) / 1e6))
end
