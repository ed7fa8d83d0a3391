{ for (i = 1; i <= NF; i++) print type $i "\t1" }
