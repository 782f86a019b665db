--  A child unit that is a subprogram.

procedure Shop.Close is
begin
   Sink := 0;
end Shop.Close;
