def issquare (n : Int) : Prop := n = (n.toNat.sqrt * n.toNat.sqrt : Nat)
---
---
instance (n : Int) : Decidable (issquare n) := inferInstanceAs (Decidable (_ = _))
