--  Lines in and after exception handlers have exact counts.
--
--  // BUILD: gnatmake -q -g $CFLAGS $SRC -o prog -largs --LINK=footfall-link
--  // EXPECT: stdout 60 20 20 100
--  // EXPECT: calls handlers.check 100
--  // EXPECT: edge handlers.attempt handlers.note 30

with Ada.Text_IO;

procedure Handlers is
   Refused, Lost : exception;
   Passed, Refusals, Losses, Finished, Notes : Natural := 0 with Volatile;

   procedure Check (Ticket : Positive);
   pragma Machine_Attribute (Check, "noipa");
   procedure Note;
   pragma Machine_Attribute (Note, "noipa");
   procedure Attempt (Ticket : Positive);
   pragma Machine_Attribute (Attempt, "noipa");

   procedure Check (Ticket : Positive) is
   begin
      if Ticket mod 5 = 0 then
         raise Refused; --  // COUNT: 20
      elsif Ticket mod 5 = 1 then
         raise Lost; --  // COUNT: 20
      end if;
   end Check;

   procedure Note is
   begin
      Notes := Notes + 1;
   end Note;

   procedure Attempt (Ticket : Positive) is
   begin
      Check (Ticket); --  // COUNT: 100
      Passed := Passed + 1; --  // COUNT: 60
   exception
      when Refused =>
         Refusals := Refusals + 1; --  // COUNT: 20
         if Ticket mod 10 = 0 then
            Note; --  // COUNT: 10
         end if;
      when others =>
         Note; --  // COUNT: 20
         raise;
   end Attempt;
begin
   for Ticket in 1 .. 100 loop
      begin
         Attempt (Ticket); --  // COUNT: 100
      exception
         when Lost =>
            Losses := Losses + 1; --  // COUNT: 20
      end;
      Finished := Finished + 1; --  // COUNT: 100
   end loop;
   Ada.Text_IO.Put_Line
     (Passed'Image (2 .. 3) & Refusals'Image & Losses'Image & Finished'Image);
end Handlers;
