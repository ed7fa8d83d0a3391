BEGIN { FS = "\t" }
function flush() { if (requests) printf "%s\t%.0f\t%.0f\n", status, requests, bytes }
$1 != status { flush(); status = $1; requests = bytes = 0 }
{ requests += $2; bytes += $3 }
END { flush() }
