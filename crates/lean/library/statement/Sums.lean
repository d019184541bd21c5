/-- A move in a sum of positions replaces one of them by what it leaves. -/
def Step (s t : List Pos) : Prop := ∃ l p r qs, s = l ++ p :: r ∧ Move p qs ∧ t = l ++ qs ++ r
mutual
/-- The player to move loses: every move leaves a sum that the other player wins. -/
inductive Loses : List Pos → Prop | intro {s} : (∀ t, Step s t → Wins t) → Loses s
/-- The player to move wins: some move leaves a sum that the other player loses. -/
inductive Wins : List Pos → Prop | intro {s t} : Step s t → Loses t → Wins s
end
def P (p : Pos) : Prop := Position p ∧ Loses [p]
def N (p : Pos) : Prop := Wins [p]
