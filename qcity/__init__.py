from qcity.released import finder

finder.install()
