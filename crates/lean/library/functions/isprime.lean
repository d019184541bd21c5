def isprime (n : Int) : Prop := 2 ≤ n ∧ ∀ d : Int, 2 ≤ d → d ≤ n - 1 → n % d ≠ 0
---
---
instance (n : Int) : Decidable (isprime n) := inferInstanceAs (Decidable (_ ∧ _))
