mutual
/-- The player to move loses: every move leaves a position that the other player wins. -/
inductive P : Pos → Prop | intro {p} : Position p → (∀ q, Move p q → N q) → P p
/-- The player to move wins: some move leaves a position that the other player loses. -/
inductive N : Pos → Prop | intro {p q} : Move p q → P q → N p
end
