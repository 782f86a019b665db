--  Profiles one rendezvous and nothing else, through Quantify's API.
--
--  // BUILD: gnatmake -q -g $CFLAGS $SRC -o prog -largs --LINK=footfall-link
--  // START: ./prog && rm prog.*.1.footfall
--  // EXPECT: stdout cleared 1 saved 1
--  // EXPECT: files 1
--  // EXPECT: calls recipe.work 10
--  // EXPECT: calls recipe.outside 0
--  // EXPECT: calls recipe 0

with Ada.Text_IO;
with Interfaces.C; use Interfaces.C;

procedure Recipe is
   function Clear_Data return int;
   pragma Import (C, Clear_Data, "quantify_clear_data");
   function Save_Data return int;
   pragma Import (C, Save_Data, "quantify_save_data");

   Sink : Natural := 0 with Volatile;

   procedure Work;
   pragma Machine_Attribute (Work, "noipa");
   procedure Outside;
   pragma Machine_Attribute (Outside, "noipa");

   procedure Work is
   begin
      Sink := Sink + 1; --  // COUNT: 10
   end Work;

   procedure Outside is
   begin
      Sink := Sink + 2;
   end Outside;

   task Server is
      entry Request (Rounds : Positive);
   end Server;

   task body Server is
   begin
      for Customer in 1 .. 3 loop
         accept Request (Rounds : Positive) do
            for Round in 1 .. Rounds loop
               Work;
            end loop;
         end Request;
      end loop;
   end Server;

   Cleared, Saved : int;
begin
   Outside;
   Server.Request (100);
   Cleared := Clear_Data;
   Server.Request (10);
   Saved := Save_Data;
   Server.Request (1_000);
   Outside;
   Ada.Text_IO.Put_Line ("cleared" & Cleared'Image & " saved" & Saved'Image);
end Recipe;
