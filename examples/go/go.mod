module example

go 1.18

require m61 v0.0.0

replace m61 => ./generated/go
