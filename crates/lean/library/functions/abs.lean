def abs (n : Int) : Int := n.natAbs
