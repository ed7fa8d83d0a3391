# A line of the Common Log Format ends with the status and the size, which is "-" for no body.
NF == 0 { next }
NF < 2 || $(NF - 1) !~ /^[1-5][0-9][0-9]$/ { print "not a request: " $0; next }
{ printf "@@%s\t1\t%.0f\n", $(NF - 1), $NF }
