mutual
/-- The player to move loses: there is a move, and every move leaves a position that the other player wins. -/
inductive P : Pos → Prop | intro {p} : (∃ q, Move p q) → (∀ q, Move p q → N q) → P p
/-- The player to move wins: there is no move, or some move leaves a position that the other player loses. -/
inductive N : Pos → Prop
  | last {p} : Position p → (¬∃ q, Move p q) → N p
  | intro {p q} : Move p q → P q → N p
end
