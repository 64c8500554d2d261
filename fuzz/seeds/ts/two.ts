# Synthetic
@classLabel true a b
@data
1,2,?:4,5,NaN:a
(0,1),(1,2):(0,3),(1,4):b
