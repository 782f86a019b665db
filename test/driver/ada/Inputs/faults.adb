--  Exceptions that start as signals, an aborted task and an abandoned delay.
--
--  // BUILD: gnatmake -q -g -gnatws $CFLAGS $SRC -o prog -largs --LINK=footfall-link
--  // EXPECT: stdout caught 11
--  // EXPECT: calls faults.peek 10
--  // EXPECT: edge faults faults.peek 10
--  // EXPECT: edge faults faults.note 11
--  // EXPECT: edge faults.deep faults.note 1
--  // EXPECT: calls faults.sleeper 1

with Ada.Text_IO;
with System.Storage_Elements;

procedure Faults is
   Caught : Natural := 0 with Volatile;
   Sink   : Integer := 0 with Volatile;

   procedure Note;
   pragma Machine_Attribute (Note, "noipa");
   procedure Peek;
   pragma Machine_Attribute (Peek, "noipa");
   procedure Descend (Depth : Natural);
   pragma Machine_Attribute (Descend, "noipa");
   procedure Doze;
   pragma Machine_Attribute (Doze, "noipa");

   procedure Note is
   begin
      Caught := Caught + 1;
   end Note;

   procedure Peek is
      Nothing : Integer
      with Import, Volatile, Address => System.Storage_Elements.To_Address (8);
   begin
      Sink := Nothing;
   end Peek;

   procedure Descend (Depth : Natural) is
   begin
      Descend (Depth + 1);
      Sink := Depth;
   end Descend;

   procedure Doze is
   begin
      delay 100.0;
   end Doze;
begin
   for Round in 1 .. 10 loop
      begin
         Peek;
      exception
         when Storage_Error | Constraint_Error =>
            Note; --  // COUNT: 10
      end;
   end loop;

   declare
      task Deep with Storage_Size => 256 * 1024;
      task body Deep is
      begin
         Descend (0);
      exception
         when Storage_Error =>
            Note; --  // COUNT: 1
      end Deep;
   begin
      null;
   end;

   declare
      task Sleeper;
      task body Sleeper is
      begin
         Doze;
      end Sleeper;
   begin
      select
         delay 0.2;
      then abort
         Doze;
      end select;
      abort Sleeper;
   end;
   Ada.Text_IO.Put_Line ("caught" & Caught'Image);
   Note;
end Faults;
